"""The views of requests and statements."""
