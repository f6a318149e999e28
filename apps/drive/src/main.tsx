import { mountApp } from "@apps/shared";
import { App } from "./App";
import { store } from "./state/store";
import "./styles/shell.css";
import "./styles/listing.css";
import "./styles/content.css";
import "./styles/dialogs.css";

void mountApp(store, <App />);
