// Served by `cluesat web`, commands go to the server.
import { startApp } from "./app.js";

startApp(async (order) => {
  const body = JSON.stringify(order);
  const response = await fetch("command", { method: "POST", headers: { "Content-Type": "application/json" }, body });
  return response.json();
});
