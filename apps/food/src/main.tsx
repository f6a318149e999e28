import { mountApp } from "@apps/shared";
import { App } from "./shell/App";
import { load } from "./state/store";
import "./styles/shell.css";
import "./styles/browse.css";
import "./styles/store.css";
import "./styles/orders.css";

void mountApp({ load }, <App />);
