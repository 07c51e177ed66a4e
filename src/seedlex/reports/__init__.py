"""What the reports share: their inputs, concordances, one way to draw a chart and one to build a page."""
