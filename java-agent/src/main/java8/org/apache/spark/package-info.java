/**
 * Stand-ins for the few declarations of Spark that the plugin links against, so that building
 * wrench needs neither Spark nor Scala. They are left out of the jar.
 */
package org.apache.spark;
