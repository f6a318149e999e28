"""The programs of the dataset's virtual machine. Scripts get shims that only note the call."""

BROWSERS = ("google-chrome", "google-chrome-stable", "chrome", "chromium", "chromium-browser",
            "firefox", "xdg-open")  # fmt: skip
DESKTOP_PROGRAMS = ("libreoffice", "soffice", "localc", "lowriter", "loimpress", "code", "gimp",
                    "vlc", "thunderbird", "blender", "evince", "okular", "nautilus", "gedit",
                    "gnome-terminal")  # fmt: skip
#: These only tidy the desktop. Outside a sandbox, `pkill chrome` would end other rollouts.
IGNORED_PROGRAMS = ("pkill", "killall", "wmctrl", "socat")
SHIMS = (*BROWSERS, *DESKTOP_PROGRAMS, *IGNORED_PROGRAMS)

_DESKTOP_TYPES = (*DESKTOP_PROGRAMS, "vscode", "vs", "pdf", "os")


def is_desktop_type(app_type: str) -> bool:
    """For an `app_type` such as `libreoffice_calc`, which is not a known web app."""
    return app_type.partition("_")[0] in _DESKTOP_TYPES
