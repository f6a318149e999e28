import { Navigate, Route, Routes, useLocation, useParams } from "react-router";
import { Account } from "../account/Account";
import { Favorites } from "../browse/Favorites";
import { Home } from "../browse/Home";
import { SearchPage } from "../browse/SearchPage";
import { Checkout } from "../cart/Checkout";
import { Orders } from "../orders/Orders";
import { Tracking } from "../orders/Tracking";
import { storePath } from "../state/select";
import { StorePage } from "../store/StorePage";
import { Header } from "./Header";

const ToStore = () => <Navigate replace to={storePath(useParams().id ?? "")} />;

export function App() {
  return (
    <div className="shell">
      <Header />
      {/* The key starts each page at its top. */}
      <main key={useLocation().pathname}>
        <Routes>
          <Route path="/" element={<Home />} />
          <Route path="/store/:id" element={<StorePage />} />
          <Route path="/restaurant/:id" element={<ToStore />} />
          <Route path="/search" element={<SearchPage />} />
          <Route path="/checkout" element={<Checkout />} />
          <Route path="/orders" element={<Orders />} />
          <Route path="/orders/:orderId" element={<Tracking />} />
          <Route path="/favorites" element={<Favorites />} />
          <Route path="/account" element={<Account />} />
          <Route path="*" element={<Navigate replace to="/" />} />
        </Routes>
      </main>
    </div>
  );
}
