"""Many runs at once, in place of the network lab's one."""
