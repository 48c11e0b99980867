export function EditPipelinePage(): null {
  return null;
}
export function NewPipelinePage(): null {
  return null;
}
