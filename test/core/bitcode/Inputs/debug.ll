source_filename = "debug.c"

@g = global i32 0, !dbg !0

define i32 @f(i32 %a, ptr %p) !dbg !51 {
  %slot = alloca i32, align 4, !DIAssignID !55
    #dbg_assign(i32 poison, !56, !DIExpression(), !55, ptr %slot, !DIExpression(DW_OP_plus_uconst, 0), !57)
    #dbg_declare(ptr %p, !58, !DIExpression(DW_OP_deref), !57)
    #dbg_value(i32 %sum, !53, !DIExpression(), !57)
    #dbg_value(!DIArgList(i32 %a, i32 7), !53, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value), !57)
    #dbg_value(ptr @g, !58, !DIExpression(DW_OP_constu, 18446744073709551615, DW_OP_minus, DW_OP_LLVM_fragment, 0, 16), !57)
    #dbg_value(!48, !53, !DIExpression(), !57)
    #dbg_label(!54, !57)
  %sum = add i32 %a, 1, !dbg !57
  %twice = add i32 %sum, %sum, !dbg !57
  ret i32 %twice, !dbg !59
}

!llvm.dbg.cu = !{!2, !12}
!llvm.module.flags = !{!13}
!kinds = !{!14, !15, !16, !17, !18, !19, !20, !21, !22, !23, !26, !27, !28, !37, !39, !30, !41, !42, !43, !35, !36, !45, !46, !47, !49, !50}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "g", linkageName: "_g", scope: !2, file: !3, line: 1, type: !9, isLocal: false, isDefinition: true, align: 32, annotations: !10)
!2 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !3, producer: "test", isOptimized: true, flags: "-O2", runtimeVersion: 2, splitDebugFilename: "a.dwo", emissionKind: FullDebug, globals: !4, macros: !5, dwoId: 18446744073709551614, splitDebugInlining: false, debugInfoForProfiling: true, nameTableKind: None, rangesBaseAddress: true, sysroot: "/", sdk: "sdk")
!3 = !DIFile(filename: "d\C3\A9bug.c", directory: "", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f", source: "")
!4 = !{!0}
!5 = !{!6}
!6 = !DIMacroFile(line: 1, file: !3, nodes: !7)
!7 = !{!8}
!8 = !DIMacro(type: DW_MACINFO_define, line: 2, name: "N", value: "1")
!9 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!10 = !{!11}
!11 = !{!"tag", !"x"}
!12 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_C_plus_plus, sourceLanguageVersion: 201703, file: !3, isOptimized: false, runtimeVersion: 0, emissionKind: NoDebug)
!13 = !{i32 2, !"Debug Info Version", i32 3}
!14 = !GenericDINode(tag: DW_TAG_entry_point, header: "head", operands: {!3, null, !"s"})
!15 = !DISubrange(count: -1, lowerBound: 0, stride: !DIExpression(DW_OP_push_object_address))
!16 = !DIGenericSubrange(count: 4, lowerBound: -2, stride: !DIExpression(DW_OP_constu, 4))
!17 = !DIEnumerator(name: "low", value: -9223372036854775808)
!18 = !DIEnumerator(name: "high", value: 340282366920938463463374607431768211455, isUnsigned: true)
!19 = !DIBasicType(tag: DW_TAG_unspecified_type, name: "odd", size: 32, align: 8, dataSize: 17, num_extra_inhabitants: 2, flags: DIFlagBigEndian)
!20 = !DIFixedPointType(name: "fix", size: 16, encoding: DW_ATE_signed_fixed, kind: Binary, factor: -4)
!21 = !DIFixedPointType(name: "ratio", size: 16, encoding: DW_ATE_unsigned_fixed, kind: Rational, numerator: 1, denominator: 3)
!22 = !DIStringType(name: "text", stringLengthExpression: !DIExpression(), size: 8, encoding: DW_ATE_ASCII)
!23 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64, dwarfAddressSpace: 0, annotations: !24)
!24 = !{!25}
!25 = !{!"tag", !"y"}
!26 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: !23, ptrAuthKey: 2, ptrAuthIsAddressDiscriminated: true, ptrAuthExtraDiscriminator: 1234, ptrAuthIsaPointer: false, ptrAuthAuthenticatesNullValues: true)
!27 = !DIDerivedType(tag: DW_TAG_member, name: "m", scope: !28, baseType: !9, size: !DIExpression(DW_OP_constu, 1), offset: 8589934592, flags: DIFlagPublic | DIFlagBitField, extraData: i64 0)
!28 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "S", file: !3, line: 7, size: 64, flags: DIFlagVirtualInheritance | DIFlagTypePassByValue, elements: !29, runtimeLang: DW_LANG_ObjC, vtableHolder: !28, templateParams: !34, identifier: "_ZTS1S")
!29 = !{!27, !30}
!30 = !DISubprogram(name: "method", scope: !28, type: !31, containingType: !28, virtualIndex: 0, thisAdjustment: -8, spFlags: DISPFlagPureVirtual, thrownTypes: !33)
!31 = !DISubroutineType(cc: DW_CC_LLVM_DeviceKernel, types: !32)
!32 = !{null, !9}
!33 = !{!9}
!34 = !{!35, !36}
!35 = !DITemplateTypeParameter(name: "T", type: !9, defaulted: true)
!36 = !DITemplateValueParameter(name: "N", type: !9, value: i32 3)
!37 = !DICompositeType(tag: DW_TAG_enumeration_type, baseType: !9, elements: !38, enumKind: DW_APPLE_ENUM_KIND_Closed)
!38 = !{!17}
!39 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, elements: !40, dataLocation: !DIExpression(), rank: 0, bitStride: i64 3)
!40 = !{!15}
!41 = !DINamespace(name: "n", scope: null, exportSymbols: true)
!42 = !DIModule(scope: !41, name: "M", configMacros: "-DX", includePath: "/inc", apinotes: "notes", file: !3, line: 2, isDecl: true)
!43 = !DICommonBlock(scope: !41, declaration: !44, name: "common", file: !3, line: 8)
!44 = !DIGlobalVariable(name: "member", scope: !41, type: !9, isLocal: false, isDefinition: false)
!45 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, name: "C", value: !"vector")
!46 = !DIObjCProperty(name: "prop", file: !3, line: 9, attributes: 5, type: !9)
!47 = !DIImportedEntity(tag: DW_TAG_imported_module, name: "use", scope: !41, entity: !42, file: !3, line: 10, elements: !48)
!48 = !{}
!49 = !DISubrangeType(name: "range", scope: !3, size: 32, baseType: !9, lowerBound: i64 -1, upperBound: !DIExpression(DW_OP_constu, 1))
!50 = !DISubroutineType(flags: DIFlagLValueReference, types: null)
!51 = distinct !DISubprogram(name: "f", scope: !3, file: !3, line: 3, type: !31, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !52, targetFuncName: "h", keyInstructions: true)
!52 = !{!53, !54}
!53 = !DILocalVariable(name: "a", arg: 1, scope: !51, file: !3, line: 3, type: !9, flags: DIFlagArtificial, align: 32)
!54 = !DILabel(scope: !51, name: "again", file: !3, line: 5, column: 2, isArtificial: true, coroSuspendIdx: 0)
!55 = distinct !DIAssignID()
!56 = !DILocalVariable(name: "slot", scope: !51, type: !9)
!57 = !DILocation(line: 4, column: 2, scope: !51, atomGroup: 5, atomRank: 1)
!58 = !DILocalVariable(name: "p", scope: !51, type: !9)
!59 = !DILocation(line: 0, scope: !60, inlinedAt: !63, isImplicitCode: true)
!60 = !DILexicalBlockFile(scope: !61, file: !3, discriminator: 3)
!61 = distinct !DILexicalBlock(scope: !62, file: !3, line: 9, column: 1)
!62 = distinct !DISubprogram(name: "inlined", scope: null, file: !3, type: !31, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !2)
!63 = distinct !DILocation(line: 6, column: 3, scope: !51)
