"""The page in Chromium. It is a package so that its tests share one server and one browser."""
