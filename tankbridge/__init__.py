"""What another project imports. Unlike `bridge`, `firmware` and `hil`, it has a name that no other is likely to use."""
