"""Records that programs push, and the Sources and Types that they share with crawlers."""
