"""The viewer in a browser, and its static copy: each route calls operations, and renders what they return."""
