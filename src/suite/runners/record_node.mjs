// A reporter for `node --test`. Its own JUnit leaves out a test that has subtests, and files.
import { appendFileSync } from "node:fs";
import { resolve } from "node:path";

const LATE_ERROR = /(?:" at (.+?):\d+:\d+)? generated asynchronous activity after/;

function write(record) {
  appendFileSync(process.env.GIT_CLAIMS_REPORT, JSON.stringify(record) + "\n");
}

export default async function* (events) {
  const open = [];
  for await (const { type, data } of events) {
    if (type === "test:start") open.splice(data.nesting, Infinity, data.name);
    const late = type === "test:diagnostic" && LATE_ERROR.exec(data.message);
    if (late) write({ error_in: late[1] ? resolve(late[1]) : "" });
    if (type !== "test:pass" && type !== "test:fail") continue;
    // When one test never ends, node cancels it together with those that have not begun.
    const isCancelled = data.details?.error?.failureType === "cancelledByParent";
    if (isCancelled) write({ error_in: data.file ?? "" });
    const isLeftOut = isCancelled || [data.skip, data.todo].some((mark) => mark || mark === "");
    const record = {
      file: data.file,
      groups: open.slice(0, data.nesting),
      name: data.name,
      is_suite: data.details?.type === "suite",
      result: isLeftOut ? "skipped" : type === "test:pass" ? "passed" : "failed",
    };
    write(record);
    const isOwnFailure = data.details?.error?.failureType !== "subtestsFailed";
    if (record.is_suite && record.result === "failed" && isOwnFailure) {
      write({ error_in: data.file ?? "" });
    }
  }
}
