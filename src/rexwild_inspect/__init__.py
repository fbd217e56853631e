"""The implementation of rexwild. Import from `rexwild`: names here may change."""
