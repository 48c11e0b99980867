/** The keywords that the contract's schemas use. */
export interface SchemaNode {
  type?: string | string[];
  format?: string;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  minItems?: number;
  maxLength?: number;
  readOnly?: boolean;
  required?: string[];
  properties?: Record<string, SchemaNode>;
  additionalProperties?: SchemaNode | boolean;
  items?: SchemaNode;
  oneOf?: SchemaNode[];
  allOf?: { if: { properties: { type: { const: string } } }; then: SchemaNode }[];
}

/** The plain shapes that a node stands for: one for each variant, or for each type with its config. */
export function variantsOf({ oneOf, allOf, ...node }: SchemaNode): SchemaNode[] {
  if (oneOf) return oneOf.flatMap(variantsOf);
  const typed = allOf?.map((rule) => {
    const type = { type: 'string', enum: [rule.if.properties.type.const] };
    return { ...node, properties: { ...node.properties, ...rule.then.properties, type } };
  });
  return typed ?? [node];
}
