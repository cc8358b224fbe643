"""What the library's failures become."""


class Error(Exception):
    """A faulty scenario or save, an unknown name or id, or a value that does not fit. Nothing has changed."""


class RunError(Error):
    """The scenario's code or a native function failed in a step. The world can still be read and restored."""


class BusyError(Error):
    """Another thread, a callback or a view is using the world."""


class ClosedError(Error):
    """The world was closed."""
