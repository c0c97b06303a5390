"""A paper's folder: new notebooks, the runner, the article, the site and the PDF."""
