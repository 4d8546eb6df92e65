"""The API for help centers, at Zendesk's paths and in its shapes."""
