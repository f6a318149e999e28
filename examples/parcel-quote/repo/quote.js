const quote = await (await fetch(`/api/quote${location.search}`)).json();
const cents = quote.price_cents;

document.querySelector("#tariff").textContent = JSON.stringify(quote, null, 2);
document.querySelector("#price").textContent = cents ? `€${(cents / 100).toFixed(2)}` : "unknown";
