package main

import (
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// encodeVNNI spells out the bytes of VPDPBUSD on 256-bit registers. Go's assembler
// knows only the AVX-512 encoding, which a processor with AVX-VNNI alone refuses.
func encodeVNNI(fn *ir.Function) error {
	var nodes []ir.Node
	for _, node := range fn.Nodes {
		in, ok := node.(*ir.Instruction)
		if !ok || in.Opcode != "VPDPBUSD" || !operand.IsYMM(in.Operands[0]) {
			nodes = append(nodes, node)
			continue
		}
		number := func(i int) uint32 { return uint32(in.Operands[i].(reg.Physical).PhysicalIndex()) }
		signed, unsigned, sum := number(0), number(1), number(2)

		// VEX.256.66.0F38.W0 50 /r, whose prefix holds the registers' bits inverted.
		extensions := 0xe2 ^ sum>>3<<7 ^ signed>>3<<5
		source := 0x7d ^ unsigned<<3
		modRM := 0xc0 | sum&7<<3 | signed&7
		nodes = append(nodes,
			&ir.Instruction{Opcode: "LONG", Operands: []op{operand.U32(0xc4 | extensions<<8 | source<<16 | 0x50<<24)}},
			&ir.Instruction{Opcode: "BYTE", Operands: []op{operand.U8(modRM)}},
		)
	}
	fn.Nodes = nodes
	return nil
}
