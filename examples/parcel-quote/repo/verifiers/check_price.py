"""The hidden test. It also asks for a parcel that the agent was not shown."""

import os
import sys

from playwright.sync_api import sync_playwright

PRICES = {"P-17": "€7.10", "P-42": "€6.35"}

with sync_playwright() as playwright:
    program = os.environ.get("CUA_SWE_CHROMIUM_EXECUTABLE")
    page = playwright.chromium.launch(executable_path=program).new_page()
    for parcel, price in PRICES.items():
        page.goto(f"{os.environ['CUA_SWE_WEB_URL']}/?parcel={parcel}")
        if (shown := page.text_content("#price:not(:empty)")) != price:
            sys.exit(f"{parcel} costs {price}, and the page shows {shown}")
