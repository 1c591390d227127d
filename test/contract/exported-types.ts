import ts from 'typescript'

const { NoTruncation } = ts.TypeFormatFlags

/** What some modules export, spelled out down to primitives and to other exported names. */
export function describeExports(files: Record<string, string>): string[] {
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile)
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, '.')
  const program = ts.createProgram(Object.values(files), options)
  const checker = program.getTypeChecker()

  const exported = Object.entries(files).flatMap(([entry, file]) =>
    checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .map((alias) => {
        const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias
        const isType = symbol.flags & ts.SymbolFlags.Type
        const type = isType
          ? checker.getDeclaredTypeOfSymbol(symbol)
          : checker.getTypeOfSymbol(symbol)
        return { entry, name: alias.name, symbol, type }
      }),
  )
  const named = exported.filter(({ type }) => type.flags & ts.TypeFlags.StructuredType)
  const names = new Map(named.toReversed().map(({ type, name }) => [type, name]))

  const isOurs = ({ declarations = [] } = {}) =>
    declarations.some((one) => !one.getSourceFile().fileName.includes('node_modules'))

  function signature(one, within) {
    const parameters = one.parameters.map((parameter) => {
      const mark = checker.isOptionalParameter(parameter.valueDeclaration) ? '?' : ''
      return `${parameter.name}${mark}: ${spell(checker.getTypeOfSymbol(parameter), within, mark)}`
    })
    return `(${parameters.join(', ')}) => ${spell(one.getReturnType(), within)}`
  }

  function members(type, within) {
    const isPublic = ({ name, valueDeclaration: declared }) =>
      !name.startsWith('#') &&
      !(
        declared &&
        ts.getCombinedModifierFlags(declared) & ts.ModifierFlags.NonPublicAccessibilityModifier
      )
    const properties = checker
      .getPropertiesOfType(type)
      .filter((property) => isPublic(property) && (!property.declarations || isOurs(property)))
      .flatMap((property) => {
        const mark = property.flags & ts.SymbolFlags.Optional ? '?' : ''
        const own = checker.getTypeOfSymbol(property)
        const spelled = spell(own, within, mark)
        const isGroup = within.length === 1 && !mark && /^\{ \w+: \(/.test(spelled)
        return isGroup
          ? members(own, [...within, own]).map((member) => `${property.name}.${member}`)
          : `${property.name}${mark}: ${spelled}`
      })
    const values = type.getStringIndexType()
    return [
      ...type.getCallSignatures().map((one) => signature(one, within)),
      ...(values ? [`[name]: ${spell(values, within)}`] : []),
      ...properties.sort(),
    ]
  }

  function spell(given, within, isOptional = '') {
    const type =
      isOptional && names.has(given.getNonNullableType()) ? given.getNonNullableType() : given
    if (within.length > 0 && names.has(type)) return names.get(type)
    const plain = checker.typeToString(type, undefined, NoTruncation)
    if (within.includes(type)) return '…'
    const deeper = [...within, type]
    if (type.isUnion()) {
      const kept = type.types.filter(({ flags }) => !(isOptional && flags & ts.TypeFlags.Undefined))
      const all = new Set(kept.map((one) => spell(one, deeper)))
      if (all.has('true') && all.delete('false')) all.add('boolean').delete('true')
      return [...all].sort().join(' | ')
    }
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return plain
    const isAnonymous = type.isIntersection() || type.symbol?.name.startsWith('__')
    if (isAnonymous || isOurs(type.symbol)) {
      const all = members(type, deeper)
      if (all.length === 0) return 'object'
      return type.getCallSignatures().length === all.length
        ? all.join(' & ')
        : `{ ${all.join('; ')} }`
    }
    const parts = type.objectFlags & ts.ObjectFlags.Reference ? checker.getTypeArguments(type) : []
    const isContainer = /Array|Promise|Iterable|Generator|Map|Set/.test(
      type.symbol?.name ?? 'Array',
    )
    const inner = isContainer ? parts.slice(0, type.target?.typeParameters?.length) : []
    const list = inner.map((one) => spell(one, deeper)).join(', ')
    return `${type.symbol?.name ?? 'Tuple'}${list && `<${list}>`}`
  }

  const seen = new Set()
  return exported.flatMap(({ entry, name, symbol, type }) => {
    if (seen.has(symbol)) return `${entry} ${name}`
    seen.add(symbol)
    const isClass = symbol.flags & ts.SymbolFlags.Class
    const constructors = isClass ? checker.getTypeOfSymbol(symbol).getConstructSignatures() : []
    const hasMembers = type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)
    const lines = [
      ...constructors.map((one) => `new ${signature(one, [type])}`),
      ...(hasMembers ? members(type, [type]) : [spell(type, [])]),
    ]
    return [`${entry} ${name}`, ...lines.map((line) => `  ${line}`)]
  })
}
