<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE coverage SYSTEM "http://cobertura.sourceforge.net/xml/coverage-04.dtd">
<coverage line-rate="0.5" branch-rate="0" lines-covered="2" lines-valid="4" branches-covered="0" branches-valid="0" complexity="4" version="0.4" timestamp="1798912003">
  <sources>
    <source>/project/src</source>
  </sources>
  <packages>
    <package name="calc.php" line-rate="0.5" branch-rate="0" complexity="4">
      <classes>
        <class name="Cart" filename="calc.php" line-rate="0.5" branch-rate="0" complexity="2">
          <methods>
            <method name="total" signature="$items" line-rate="1" branch-rate="0" complexity="1">
              <lines>
                <line number="12" hits="1"/>
              </lines>
            </method>
            <method name="clear" signature="" line-rate="0" branch-rate="0" complexity="1">
              <lines>
                <line number="16" hits="0"/>
              </lines>
            </method>
          </methods>
          <lines>
            <line number="12" hits="1"/>
            <line number="16" hits="0"/>
          </lines>
        </class>
        <class name="calc.php" filename="calc.php" line-rate="0.5" branch-rate="0" complexity="2">
          <methods>
            <method name="add" signature="add($a, $b)" line-rate="1" branch-rate="0" complexity="1">
              <lines>
                <line number="3" hits="1"/>
              </lines>
            </method>
            <method name="half" signature="half($a)" line-rate="0" branch-rate="0" complexity="1">
              <lines>
                <line number="7" hits="0"/>
              </lines>
            </method>
          </methods>
          <lines>
            <line number="3" hits="1"/>
            <line number="7" hits="0"/>
          </lines>
        </class>
      </classes>
    </package>
  </packages>
</coverage>
