// The page on which a name is looked up.
"use strict";

{
  const place = document.getElementById("answer");
  let latest;

  async function answer(text) {
    const [name, keyword] = readName(text);
    const [dotted, ...others] = name ? await completeName(name) : [];
    if (!dotted) return [element("p", { className: "note" }, "Write the whole name, beginning with tf, keras or tf_keras.")];
    return [
      element("h2", {}, element("code", {}, nameAsked({ dotted, keyword }))),
      ...(await nameNodes({ dotted, keyword, judged: await judgeName(dotted, keyword) })),
      ...otherNames("You may also have meant", others),
    ];
  }

  bindToAddress(document.getElementById("name"), async ({ q }) => {
    const asking = (latest = q ? answer(q) : Promise.resolve([]));
    const failed = [element("p", { className: "note" }, "Part of the survey could not be loaded. Try again.")];
    const shown = await asking.catch(() => failed);
    if (asking === latest) place.replaceChildren(...shown);
  });
}
