import { Fragment } from "react";

export function Facts({ facts }: { facts: Record<string, string> }) {
  return (
    <dl className="facts">
      {Object.entries(facts).map(([term, value]) => (
        <Fragment key={term}>
          <dt>{term}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
