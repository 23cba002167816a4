// What must outlive a reload: the token, the draft and an unsent answer.
// The history entry holds a copy, as it survives a reload even where cookies and storage are blocked.

function quietly(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const hasStorage = Boolean(quietly(() => localStorage));

export function memoryFor(scope) {
  const inTab = { ...history.state?.[scope] };
  return {
    get: (name) => quietly(() => JSON.parse(localStorage.getItem(`${scope} ${name}`))) ?? inTab[name],
    set(name, value) {
      inTab[name] = value;
      quietly(() => history.replaceState({ [scope]: inTab }, ""));
      quietly(() => {
        localStorage.removeItem(`${scope} ${name}`);
        if (value) localStorage.setItem(`${scope} ${name}`, JSON.stringify(value));
      });
    },
  };
}
