// The JSON calls. Each is safe to repeat, so a call is sent until the server answers it.

const TIMEOUT_MS = 30_000;
const LONGEST_PAUSE_SECONDS = 10;

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export function pause(seconds) {
  return new Promise((resolve) => {
    const wake = () => {
      removeEventListener("online", wake);
      resolve();
    };
    addEventListener("online", wake);
    setTimeout(wake, seconds * 1000);
  });
}

export function serverAt(path, memory, onTrouble) {
  async function once(name, body) {
    const token = memory.get("token");
    const response = await fetch(`${path}${name}/`, {
      method: "POST",
      credentials: "omit",
      keepalive: Boolean(body.leaving),
      headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout?.(TIMEOUT_MS),
    });
    // A proxy's error page is not JSON, and so counts as a lost connection.
    const reply = await response.json();
    if (response.ok) return reply;
    // 408 means that the call did not arrive whole.
    throw response.status < 500 && response.status !== 408 ? new Refusal(response.status, reply.error.message) : new Error();
  }

  async function call(name, body) {
    for (let seconds = 1; ; seconds = Math.min(seconds * 2, LONGEST_PAUSE_SECONDS)) {
      try {
        const reply = await once(name, body);
        onTrouble(null);
        return reply;
      } catch (error) {
        onTrouble(error instanceof Refusal ? null : name);
        if (error instanceof Refusal) throw error;
        await pause(seconds * (0.75 + Math.random() / 2));
      }
    }
  }

  return { call, once };
}
