"""Where sessions live."""

from hub.moved import Moved, keep_old_modules

keep_old_modules(
    __name__,
    memory=Moved("hub.store.cache", "hub.store.locks", "hub.store.offload", "hub.store.page_marks"),
)
