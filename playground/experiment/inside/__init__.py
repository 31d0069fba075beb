"""Inside the network: one point's pass written out step by step, and the collapse of linear layers."""
