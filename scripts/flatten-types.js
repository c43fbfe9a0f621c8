// The client's types are inferred from the server's zod schemas. Its users have neither, so the types are written out.
import ts from 'typescript';

const { NoTruncation, InTypeAlias } = ts.TypeFormatFlags;

function* descendants(node) {
  for (const child of node.getChildren()) yield* [child, ...descendants(child)];
}

/** One declaration file, with no imports, that exports what the declaration file `entry` does. */
export function flattenTypes(entry) {
  const program = ts.createProgram([entry], { strict: true, module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const resolve = (symbol) => (symbol?.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
  /** Every symbol to declare, with its name in the result. It grows as declarations are written. */
  const names = new Map();

  function nameOf(symbol) {
    if (!names.has(symbol)) {
      const taken = new Set(names.values());
      let { name } = symbol;
      while (taken.has(name)) name += '_';
      names.set(symbol, name);
    }
    return names.get(symbol);
  }

  /** The identifiers in a statement that name a top-level declaration of some module, its own included. */
  function referencesIn(statement) {
    return [...descendants(statement)].filter(ts.isIdentifier).flatMap((node) => {
      const symbol = resolve(checker.getSymbolAtLocation(node));
      const declaration = symbol?.declarations?.[0];
      const parent = declaration && statementOf(declaration).parent;
      return parent && ts.isSourceFile(parent) && ts.isExternalModule(parent) ? [{ node, symbol }] : [];
    });
  }

  function declare(symbol, statement) {
    const file = statement.getSourceFile();
    if (program.isSourceFileFromExternalLibrary(file)) {
      throw new Error(
        `The client's types need ${symbol.name} of ${file.fileName}. Give that type an alias of its own.`,
      );
    }
    const comment = file.text.slice(statement.getFullStart(), statement.getStart()).trimStart();
    const isInferred = ts.isTypeAliasDeclaration(statement) && [...descendants(statement)].some(ts.isTypeQueryNode);
    if (isInferred && !statement.typeParameters) {
      const type = checker.typeToString(checker.getDeclaredTypeOfSymbol(symbol), undefined, NoTruncation | InTypeAlias);
      return `${comment}type ${nameOf(symbol)} = ${type};`;
    }
    let text = '';
    let position = statement.getStart();
    for (const { node, symbol: named } of referencesIn(statement)) {
      // `api.Dataset` loses its namespace.
      const whole = ts.isQualifiedName(node.parent) && node.parent.right === node ? node.parent : node;
      text += file.text.slice(position, whole.getStart()) + nameOf(named);
      position = whole.getEnd();
    }
    return comment + (text + file.text.slice(position, statement.getEnd())).replace(/^export /, '');
  }

  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)));
  const exports = exported.map((alias) => {
    const name = nameOf(resolve(alias));
    const isType = alias.declarations.some(ts.isTypeOnlyExportDeclaration);
    return `${isType ? 'type ' : ''}${name}${name === alias.name ? '' : ` as ${alias.name}`}`;
  });
  const statements = [];
  for (const symbol of names.keys()) {
    statements.push(...symbol.declarations.map((declaration) => declare(symbol, statementOf(declaration))));
  }
  return `${statements.join('\n\n')}\n\nexport { ${exports.join(', ')} };\n`;
}

function statementOf(declaration) {
  return ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
}
