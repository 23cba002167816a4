// What must outlive a reload: the token, the draft and an unsent answer.
//
// Where storage is blocked or full, the tab holds them. Its history entry survives a reload, and its name also
// survives the browser's error page. The next site in the tab may read the name, so that holds no item and no link.

const ALSO_IN_NAME = ["token", "attempt", "unsent"];

function quietly(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const hasStorage = Boolean(quietly(() => localStorage));

export function memoryFor(scope) {
  const mark = [...scope].reduce((hash, letter) => (Math.imul(hash, 31) + letter.codePointAt(0)) | 0, 0);
  const inTab = { ...quietly(() => JSON.parse(window.name)[mark]), ...history.state?.[scope] };

  function store(name, value) {
    localStorage.removeItem(`${scope} ${name}`);
    if (value) localStorage.setItem(`${scope} ${name}`, JSON.stringify(value));
    return true;
  }

  return {
    get: (name) => quietly(() => JSON.parse(localStorage.getItem(`${scope} ${name}`))) ?? inTab[name],
    set(name, value) {
      // A copy beside storage would bring back what another tab has dealt with.
      const kept = quietly(() => store(name, value)) ? undefined : value;
      if (kept === inTab[name] && !kept) return;
      inTab[name] = kept;
      quietly(() => history.replaceState({ [scope]: inTab }, ""));
      window.name = JSON.stringify({ [mark]: Object.fromEntries(ALSO_IN_NAME.map((each) => [each, inTab[each]])) });
    },
  };
}
