"""The programs of the dataset's virtual machine. Scripts get shims that only note the call."""

BROWSERS = ("google-chrome", "google-chrome-stable", "chrome", "chromium", "chromium-browser",
            "firefox", "xdg-open")  # fmt: skip
DESKTOP_PROGRAMS = ("libreoffice", "soffice", "localc", "lowriter", "loimpress", "code", "gimp",
                    "vlc", "thunderbird", "blender", "evince", "okular", "nautilus", "gedit",
                    "gnome-terminal")  # fmt: skip
#: These only tidy the desktop. Outside a sandbox, `pkill chrome` would end other rollouts.
IGNORED_PROGRAMS = ("pkill", "killall", "wmctrl", "socat", "chown")
NOTE_THE_CALL = """IFS='\t'
printf '%s\\t%s\\n' "${0##*/}" "$*" >> "$CUA_TASK_LOG/launches"
"""
_HAS_BROWSER = 'grep -q chrom "$CUA_TASK_LOG/launches" 2>/dev/null && echo 1'
_AS_THIS_USER = """while :; do case $1 in -u|-g) shift 2;; -*) shift;; *) break;; esac; done
exec env "$@"
"""
#: Shims with work of their own. Hardened setups start the browser as the desktop's user, and then
#: make sure that it has opened.
SHELL_SHIMS = {"sudo": _AS_THIS_USER, "pgrep": _HAS_BROWSER, "xdotool": f"{_HAS_BROWSER}; exit 0"}
SHIMS = (*BROWSERS, *DESKTOP_PROGRAMS, *IGNORED_PROGRAMS, *SHELL_SHIMS)

_DESKTOP_TYPES = (*DESKTOP_PROGRAMS, "vscode", "vs", "pdf", "os")


def is_desktop_type(app_type: str) -> bool:
    """For an `app_type` such as `libreoffice_calc`, which is not a known web app."""
    return app_type.partition("_")[0] in _DESKTOP_TYPES
