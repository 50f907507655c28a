"""The Theory page's figures."""
