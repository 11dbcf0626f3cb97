// The event stream. `news` announces "link" for any status, "posts" when the counts move and "lists" when the lists do.

const RETRY_MILLISECONDS = 3000;

export const news = new EventTarget();
/** `link` is "opening", "live", "no-store" or "no-server"; the rest is the stream's last status. */
export const pulse = { link: "opening", posts: null, published: null, posts_per_second: 0 };

let source, retry;

export function announce(...names) {
  for (const name of names) news.dispatchEvent(new Event(name));
}

/** A browser allows a server six connections, so a hidden tab gives up its own. */
export function listen() {
  document.addEventListener("visibilitychange", connect);
  connect();
}

function connect() {
  source?.close();
  clearTimeout(retry);
  if (document.hidden) return;
  source = new EventSource("/api/stream");
  source.addEventListener("status", (event) => take(JSON.parse(event.data)));
  source.addEventListener("reload", () => announce("posts", "lists"));
  source.addEventListener("error", () => {
    Object.assign(pulse, { link: "no-server", posts_per_second: 0 });
    announce("link");
    // The browser retries a lost connection by itself, but not a refused request.
    if (source.readyState === EventSource.CLOSED) retry = setTimeout(connect, RETRY_MILLISECONDS);
  });
}

function take(status) {
  const missed = pulse.link !== "live";
  const lists = missed || status.published !== pulse.published;
  const posts = lists || status.posts !== pulse.posts;
  Object.assign(pulse, status, { link: status.reachable ? "live" : "no-store" });
  announce("link");
  if (status.reachable && posts) announce("posts");
  if (status.reachable && lists) announce("lists");
}
