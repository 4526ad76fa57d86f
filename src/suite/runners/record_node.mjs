// A reporter for `node --test`. Its own JUnit leaves out a test that has subtests, and files.
import { appendFileSync } from "node:fs";

export default async function* (events) {
  const open = [];
  for await (const { type, data } of events) {
    if (type === "test:start") open.splice(data.nesting, Infinity, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const isLeftOut = [data.skip, data.todo].some((mark) => mark || mark === "");
    const record = {
      file: data.file,
      groups: open.slice(0, data.nesting),
      name: data.name,
      is_suite: data.details?.type === "suite",
      result: isLeftOut ? "skipped" : type === "test:pass" ? "passed" : "failed",
    };
    appendFileSync(process.env.GIT_CLAIMS_REPORT, JSON.stringify(record) + "\n");
  }
}
