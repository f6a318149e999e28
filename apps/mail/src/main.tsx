import "./styles/shell.css";
import "./styles/list.css";
import "./styles/reading.css";
import "./styles/forms.css";
import "./styles/calendar.css";
import "./styles/people.css";
import { mountApp } from "@apps/shared";
import { App } from "./shell/App";
import { store } from "./state/store";

void mountApp(store, <App />);
