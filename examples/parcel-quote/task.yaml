id: parcel-quote
track: web_frontend
type: functional_ui
difficulty: l1
instruction: >-
  The quote page has shown no price since the carrier changed its tariff. Make it show the right
  price for any parcel. The page's Tariff section has the carrier's terms.
repo_snapshot: {source: local, path: repo, ref: v1}
setup:
  launch: [python3 server.py 4173 4174]
environment:
  adapter: playwright_web
  start_url: http://127.0.0.1:4173
  viewport_or_device: desktop-1280x720
budgets: {wall_time_sec: 300, max_steps: 40}
verifiers:
  build: [python3 -m py_compile server.py]
  ui: [python3 verifiers/check_price.py]
