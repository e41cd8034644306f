"""Results that are not the paper's. A new module here joins the report by itself."""
