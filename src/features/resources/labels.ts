/** Whether the labels have every term of a selector such as `team=data,critical`. A bare name asks for any value. */
export function matchesLabels(labels: Record<string, string>, selector = ''): boolean {
  return selector
    .split(',')
    .filter((term) => term.trim() !== '')
    .every((term) => {
      const [name = '', value] = term.split(/=(.*)/s).map((part) => part.trim());
      return Object.hasOwn(labels, name) && (value === undefined || labels[name] === value);
    });
}
