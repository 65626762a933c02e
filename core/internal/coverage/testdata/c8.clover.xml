<?xml version="1.0" encoding="UTF-8"?>
<coverage generated="1798911953937" clover="3.2.0">
  <project timestamp="1798911953937" name="All files">
    <metrics statements="31" coveredstatements="17" conditionals="5" coveredconditionals="4" methods="7" coveredmethods="3" elements="43" coveredelements="24" complexity="0" loc="31" ncloc="31" packages="1" files="2" classes="2"/>
    <file name="calc.js" path="/project/src/calc.js">
      <metrics statements="26" coveredstatements="17" conditionals="4" coveredconditionals="4" methods="6" coveredmethods="3"/>
      <line num="1" count="1" type="cond" truecount="2" falsecount="0"/>
      <line num="2" count="1" type="stmt"/>
      <line num="3" count="1" type="stmt"/>
      <line num="4" count="1" type="stmt"/>
      <line num="5" count="0" type="stmt"/>
      <line num="6" count="0" type="stmt"/>
      <line num="7" count="0" type="stmt"/>
      <line num="8" count="1" type="stmt"/>
      <line num="9" count="1" type="cond" truecount="1" falsecount="0"/>
      <line num="10" count="1" type="stmt"/>
      <line num="11" count="1" type="stmt"/>
      <line num="12" count="1" type="stmt"/>
      <line num="13" count="1" type="cond" truecount="1" falsecount="0"/>
      <line num="14" count="1" type="stmt"/>
      <line num="15" count="1" type="stmt"/>
      <line num="16" count="1" type="stmt"/>
      <line num="17" count="1" type="stmt"/>
      <line num="18" count="0" type="stmt"/>
      <line num="19" count="0" type="stmt"/>
      <line num="20" count="0" type="stmt"/>
      <line num="21" count="0" type="stmt"/>
      <line num="22" count="0" type="stmt"/>
      <line num="23" count="0" type="stmt"/>
      <line num="24" count="1" type="stmt"/>
      <line num="25" count="1" type="stmt"/>
      <line num="26" count="1" type="stmt"/>
    </file>
    <file name="idle.js" path="/project/src/idle.js">
      <metrics statements="5" coveredstatements="0" conditionals="1" coveredconditionals="0" methods="1" coveredmethods="0"/>
      <line num="1" count="0" type="cond" truecount="0" falsecount="1"/>
      <line num="2" count="0" type="stmt"/>
      <line num="3" count="0" type="stmt"/>
      <line num="4" count="0" type="stmt"/>
      <line num="5" count="0" type="stmt"/>
    </file>
  </project>
</coverage>
