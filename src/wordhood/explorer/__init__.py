"""Shows a study or a model in the browser, or writes it as a static site."""
