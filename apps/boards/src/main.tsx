import { mountApp } from "@apps/shared";
import { App } from "./shell/App";
import { store } from "./state/store";
import "./styles/shell.css";
import "./styles/board.css";
import "./styles/cells.css";
import "./styles/item.css";

void mountApp(store, <App />);
