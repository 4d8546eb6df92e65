"""Measurements that are run by hand, beside the programs that we compare ourselves with."""
