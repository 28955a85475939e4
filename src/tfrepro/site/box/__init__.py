"""What the front page's box reads. Rules are decided here; the browser only applies them."""
