"""`tankbridge probe`'s check of one board against the protocol. Pure: time is an argument, and bytes go in and out."""
