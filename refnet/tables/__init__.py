"""Tables: reading, encoding and splitting them, and the models that are fitted to them."""
