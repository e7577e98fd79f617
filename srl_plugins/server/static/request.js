// Asking the service, and saying in plain words why there is no answer.

export const ADDRESS = new URL("predict", location.href).href;

const PATIENCE_MS = 30_000;
const MS_PER_CHARACTER = 1;

// A proxy answers with a page of its own, which has no message of ours.
function causeOf(status) {
  if (status < 300) return "Something other than the service answered, such as a sign-in page. Reload this page.";
  if ([401, 403, 407].includes(status)) return `Access was refused (status ${status}). Reload this page to sign in.`;
  if (status === 413) return "The text is too long for the proxy in front of the service (status 413). Send it in parts.";
  if ([429, 503].includes(status)) return `The service is busy or unavailable (status ${status}). Try again shortly.`;
  if ([502, 504].includes(status)) return `The proxy in front of the service got no answer from it (status ${status}). Try again shortly.`;
  return `The server answered with status ${status}.`;
}

// Resolves to { answer } or { fault }.
export async function ask(body, signal) {
  const ending = new AbortController();
  signal.addEventListener("abort", () => ending.abort());
  const patience = PATIENCE_MS + MS_PER_CHARACTER * body.length;
  const timer = setTimeout(() => ending.abort(), patience);
  let response, content;
  try {
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body };
    response = await fetch(`${ADDRESS}?rows=true`, { ...options, signal: ending.signal });
    content = await response.text();
  } catch {
    if (ending.signal.aborted) return { fault: `The server has not answered in ${Math.round(patience / 1000)} seconds. Try again, or try a shorter text.` };
    return { fault: "The server does not answer. Check your connection and that the service is running, and try again." };
  } finally {
    clearTimeout(timer);
  }
  const answer = parsed(content);
  if (response.ok && answer) return { answer };
  return { fault: typeof answer?.message === "string" ? answer.message : causeOf(response.status) };
}

function parsed(content) {
  try {
    return JSON.parse(content);
  } catch {
    return null;
  }
}
