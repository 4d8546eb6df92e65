"""Speed, side by side with Scrapy and OpenSearch. docs/performance.md gives the method."""
