// The API's documentation, whose "Try it out" acts as the user who is logged in.

import { get } from "./core/api.js";

const { csrf } = await get("me");
window.SwaggerUIBundle({
  url: "api/openapi.json",
  dom_id: "#docs",
  validatorUrl: null,
  requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, "X-CSRF-Token": csrf ?? "" } }),
});
