"""The screens under one Search Site. Each is a function of the request and the site."""
