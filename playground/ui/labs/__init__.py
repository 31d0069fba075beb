"""Each lab's widgets."""
